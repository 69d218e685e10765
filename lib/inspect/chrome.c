/*
 * A tracer that writes the array form of the Chrome trace format.  Each event goes out whole, and
 * viewers do not need the closing bracket, so the trace of a program that crashed still opens.
 */
#include "inspect/text.h"
#include "loop/clock.h"

static struct text text_for(const struct sched_chrome *chrome)
{
	return (struct text){ .write = chrome->write,
			      .context = chrome->context,
			      .error = chrome->error };
}

static void put_field(struct text *text, const char *key, const char *name)
{
	sched__text_put(text, key);
	sched__text_json(text, name);
}

/* A C++ callback may have no more of a name than its type, so the node's own comes first. */
static const char *title_of(const struct sched_node *node)
{
	if (node->name && is_from_cxx(node))
		return node->name;
	return node->fn_name ? node->fn_name : "?";
}

static void write_event(struct sched_tracer *tracer, enum sched_event event,
			const struct sched_node *node)
{
	static const char *const kinds[] = { "arm", "cancel", "run" };
	struct sched_chrome *chrome = outer(tracer, struct sched_chrome, tracer);
	struct text text = text_for(chrome);

	/* Tracing may have begun inside the callback that is now ending, or be over. */
	if (!chrome->write || (event == SCHED_EVENT_DONE && !chrome->open))
		return;
	chrome->open += event == SCHED_EVENT_RUN;
	chrome->open -= event == SCHED_EVENT_DONE;
	sched__text_put(&text, ",\n{\"pid\":1,\"tid\":1,\"ts\":");
	sched__text_decimal(&text, sched_time_to_ns(chrome->wall->now(chrome->wall)), 3);
	if (event == SCHED_EVENT_DONE) {
		sched__text_put(&text, ",\"ph\":\"E\"}");
	} else {
		sched__text_put(&text, event == SCHED_EVENT_RUN ? ",\"ph\":\"B\""
								: ",\"ph\":\"i\",\"s\":\"t\"");
		put_field(&text, ",\"cat\":", kinds[event]);
		put_field(&text, ",\"name\":", title_of(node));
		put_field(&text, ",\"args\":{\"node\":", node->name);
		put_field(&text, ",\"owner\":", sched_owner_name(owner_of(node)));
		put_field(&text, ",\"clock\":", sched_clock_name(clock_of(node->queue)));
		put_field(&text, ",\"phase\":", node->link.flags & IN_FIXED ? "fixed" : "update");
		sched__text_put(&text, "}}");
	}
	chrome->error = sched__text_flush(&text);
}

static int write_ascii(struct sched_chrome *chrome, const char *ascii)
{
	struct text text = text_for(chrome);

	sched__text_put(&text, ascii);
	chrome->error = sched__text_flush(&text);
	return chrome->error;
}

int sched_chrome_begin(struct sched_chrome *chrome, struct sched_source *wall,
		       sched_write_fn *write, void *context)
{
	if (!chrome || !wall || !wall->now || !write)
		return -EINVAL;
	*chrome = (struct sched_chrome){ { write_event }, wall, write, context, 0, 0 };
	return write_ascii(chrome, "[{\"pid\":1,\"tid\":1,\"ph\":\"M\",\"name\":\"thread_name\","
				   "\"args\":{\"name\":\"gamesched\"}}");
}

int sched_chrome_end(struct sched_chrome *chrome)
{
	if (!chrome || !chrome->write)
		return -EINVAL;
	while (chrome->open)
		write_event(&chrome->tracer, SCHED_EVENT_DONE, NULL);
	write_ascii(chrome, "\n]\n");
	chrome->write = NULL;
	return chrome->error;
}
