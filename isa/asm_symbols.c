// SPDX-License-Identifier: MIT
/* The assembler's hash tables of names. */
#include <stdlib.h>
#include <string.h>

#include "assembler.h"

#define MAX_SYMBOLS (1u << 20)

static struct asm_symbol **bucket(const struct asm_symbols *table, const char *name)
{
	uint32_t hash = 2166136261u;	/* FNV-1a */

	while (*name)
		hash = (hash ^ (unsigned char)*name++) * 16777619u;
	return &table->buckets[hash % table->bucket_count];
}

static void link_symbol(struct asm_symbols *table, struct asm_symbol *symbol)
{
	struct asm_symbol **head = bucket(table, symbol->name);

	symbol->next = *head;
	*head = symbol;
	table->count++;
}

static bool grow(struct asm_symbols *table)
{
	struct asm_symbols larger = { .bucket_count = table->bucket_count * 4 + 1021 };

	larger.buckets = calloc(larger.bucket_count, sizeof(struct asm_symbol *));
	if (!larger.buckets)
		return false;
	for (size_t i = 0; i < table->bucket_count; i++) {
		while (table->buckets[i]) {
			struct asm_symbol *symbol = table->buckets[i];

			table->buckets[i] = symbol->next;
			link_symbol(&larger, symbol);
		}
	}
	free(table->buckets);
	*table = larger;
	return true;
}

struct asm_symbol *asm_symbol_find(const struct asm_symbols *table, const char *name)
{
	struct asm_symbol *symbol = table->count ? *bucket(table, name) : NULL;

	while (symbol && strcmp(symbol->name, name) != 0)
		symbol = symbol->next;
	return symbol;
}

struct asm_symbol *asm_symbol_get(struct assembler *as, struct asm_symbols *table,
				  const char *name)
{
	struct asm_symbol *symbol = asm_symbol_find(table, name);
	size_t size = strlen(name) + 1;

	if (symbol)
		return symbol;
	if (table->count == MAX_SYMBOLS) {
		asm_fail(as, NULL, "more than %u names are defined", MAX_SYMBOLS);
		return NULL;
	}
	if (table->count < table->bucket_count || grow(table))
		symbol = calloc(1, sizeof(*symbol) + size);
	if (!symbol) {
		asm_fail(as, NULL, "out of memory");
		return NULL;
	}
	memcpy(symbol->name, name, size);
	link_symbol(table, symbol);
	return symbol;
}

void asm_symbols_free(struct asm_symbols *table)
{
	for (size_t i = 0; i < table->bucket_count; i++) {
		while (table->buckets[i]) {
			struct asm_symbol *symbol = table->buckets[i];

			table->buckets[i] = symbol->next;
			free(symbol);
		}
	}
	free(table->buckets);
}
