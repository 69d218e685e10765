/* Finding a desync: save each peer's world, dump the two records, and compare the dumps. */
#include "game.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const part_names[] = {
	[PART_CLOCK] = "clock",	  [PART_TIMERS] = "timers",	[PART_ATTACK] = "attack",
	[PART_POISON] = "poison", [PART_HIT_STOP] = "hit-stop", [PART_FREEZE] = "freeze",
};

static FILE *dump(const struct game *game)
{
	static unsigned char record[ENTITIES * 1024];
	FILE *file = tmpfile();

	if (!file) {
		perror("rollback: cannot dump");
		exit(EXIT_FAILURE);
	}
	must(sched_world_save(&game->world, record, sizeof(record)));
	must(sched_record_dump(record, sizeof(record), SCHED_DUMP_TABLE, sched_write_file, file));
	must(fseek(file, 0, SEEK_SET) ? -errno : 0);
	return file;
}

/* The number after `key` in a line of a dump, or 0. */
static unsigned long field(const char *line, const char *key)
{
	const char *found = strstr(line, key);

	return found ? strtoul(found + strlen(key), NULL, 10) : 0;
}

/* Both dumps have a line for the loop, and then one for each part.  By hand, diff(1) does as well.
 */
void explain_desync(const struct game *ours, const struct game *theirs)
{
	FILE *our_dump = dump(ours), *their_dump = dump(theirs);
	char our_line[1024], their_line[1024];

	if (memcmp(&ours->numbers, &theirs->numbers, sizeof(ours->numbers)) != 0)
		puts("the game's own numbers differ");
	while (fgets(our_line, sizeof(our_line), our_dump) &&
	       fgets(their_line, sizeof(their_line), their_dump)) {
		unsigned long part = field(our_line, " number=");

		if (strcmp(our_line, their_line) == 0)
			continue;
		if (part >= PART_CLOCK && part <= PART_FREEZE)
			printf("entity %lu, part %lu (%s):\n", field(our_line, "object="), part,
			       part_names[part]);
		printf("< %s> %s", our_line, their_line);
	}
	fclose(our_dump);
	fclose(their_dump);
}
