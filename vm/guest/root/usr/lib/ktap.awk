# SPDX-License-Identifier: GPL-2.0-or-later
# Turns KUnit's result files, one for each suite, into the runner's lines.

function report(verdict, name, remark) {
	gsub(/ /, "_", name)
	print verdict, suite "@" name remark
	if (verdict == "FAIL")
		failed = 1
}

function end_suite() {
	if (suite != "" && (!cases || cases != planned))
		report("FAIL", "*", " reported " cases " of " planned " cases")
}

FNR == 1 {
	end_suite()
	depth = split(FILENAME, folders, "/")
	suite = folders[depth - 1]
	cases = planned = 0
}

/^    1\.\.[0-9]+$/ { planned = substr($1, 4) + 0 }
/FAILED|Expected|==/ { print }

# A case is indented once and its parameters twice. Only a case counts as a pass.
/^ *(not )?ok [0-9]+ / {
	is_case = /^    [no]/
	cases += is_case
	name = $0
	sub(/^ *(not )?ok [0-9]+ /, "", name)
	skip = index(name, " # SKIP")
	if ($1 == "not")
		report("FAIL", name, "")
	else if (skip)
		report("SKIP", substr(name, 1, skip - 1), substr(name, skip + 7))
	else if (is_case)
		report("PASS", name, "")
}

END {
	end_suite()
	exit failed || suite == ""
}
