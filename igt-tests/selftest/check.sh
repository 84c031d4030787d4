#!/bin/sh
# SPDX-License-Identifier: MIT
#
# usage: check.sh RUNNER OUTCOMES
#
# A framework that loses a failure would make every other test worthless.
set -u

runner=$1
outcomes=$2
LOONGGPU_TESTS_DIR=$(mktemp -d)
export LOONGGPU_TESTS_DIR
trap 'rm -r "$LOONGGPU_TESTS_DIR"' EXIT
ln -s "$(realpath "$outcomes")" "$LOONGGPU_TESTS_DIR/outcomes"
count=0

# usage: expect NAME STATUS GLOB COMMAND...
expect() {
	name=$1 status=$2 glob=$3
	shift 3
	count=$((count + 1))
	output=$("$@" 2>&1)
	# shellcheck disable=SC2254 # it is meant as a pattern
	case "$?:$output" in
	"$status":$glob) echo "ok $count $name" ;;
	*)
		echo "not ok $count $name"
		echo "$output" | sed 's/^/# /'
		;;
	esac
}

expect totals 1 '*1 passed, 3 failed, 1 skipped' "$runner"
expect note 0 'PASS outcomes@passes with a note?1 passed, 0 failed, 0 skipped' "$runner" passes
expect errno 1 'FAIL outcomes@fails outcomes.c:*ENOENT*EINVAL*' "$runner" outcomes@fails
expect crash 1 'cleaned up?FAIL outcomes@crashes died*' "$runner" 'out*@cra*'
expect child 1 'FAIL outcomes@child-fails *child != 2*' "$runner" child-fails
expect full 0 '*2 passed, 0 failed, 1 skipped' "$runner" --full --exclude '*fails' --exclude 'cr*'
expect slow-by-name 1 'FAIL outcomes@slow *' "$runner" --seed 2 slow
expect decimal-seed 1 'FAIL outcomes@slow * with 8 and 1*' "$runner" --seed 08 slow
expect no-match 2 '*no subtest matches*' "$runner" 'slo*'
expect list 0 'outcomes@passes?outcomes@skips' "$runner" --list 'p*' 's*'
expect skip-status 77 'SKIP outcomes@skips for a reason' "$outcomes" --run-subtest skips
expect list-subtests 0 'passes*slow' "$outcomes" --list-subtests

printf '#!/bin/sh\nexit 1\n' >"$LOONGGPU_TESTS_DIR/broken"
chmod +x "$LOONGGPU_TESTS_DIR/broken"
expect broken-binary 1 'FAIL broken@*0 passed, 1 failed, 0 skipped' "$runner" --stop

# usage: board VERDICT REASON BINARY...
board() {
	verdict=$1 reason=$2
	shift 2
	for name; do
		# shellcheck disable=SC2016 # for the script to expand
		printf '#!/bin/sh\necho "%s %s@$2%s"\n' "$verdict" "$name" "${reason:+ $reason}" \
			>"$LOONGGPU_TESTS_DIR/$name"
		chmod +x "$LOONGGPU_TESTS_DIR/$name"
	done
}

# A board that passes the first two steps of a first contact, and fails the third.
board PASS '' core_info lib_jobs gem_va gem_evict kms_page_flip compute_basic
board FAIL '' cs_basic
report=$LOONGGPU_TESTS_DIR/report
ending='FAIL cs_basic@write-dma,*Stopped at the step "ring write".*5 passed, 1 failed, 0 skipped'
expect first-contact 1 "*identify*firmware*$ending*" "$runner" --first-contact --report "$report"
expect report 0 "First contact on Linux*starting cs_basic@write-dma?$ending" cat "$report"
board PASS '' cs_basic
expect all-steps 0 '*13 passed, 0 failed, 0 skipped*' "$runner" --first-contact --report "$report"
board SKIP 'the GPU has no compute units' compute_basic
expect lacking-hardware 0 '*0 failed, 1 skipped*' "$runner" --first-contact --report "$report"
board SKIP 'another program is using the display' kms_page_flip
expect skipped-step 77 '*"display" is incomplete*' "$runner" --first-contact --report "$report"
expect no-risks 2 '*takes only*' "$runner" --first-contact --risky
expect bad-report 2 '*/none/report: No such file*' "$runner" --first-contact --report /none/report
echo "1..$count"
