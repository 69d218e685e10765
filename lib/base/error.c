/* What each error means here.  The system's words for the same values are about files. */
#include <gamesched/foreign.h>

const char *sched_strerror(long result)
{
	switch (result) {
	case -E2BIG:
		return "The record lists too many parts";
	case -EBADMSG:
		return "The record is damaged, or is not a record";
	case -EBUSY:
		return "The call was made inside a pass, or a callback never returned";
	case -EDEADLK:
		return "The task would wait for itself";
	case -EDOM:
		return "The record holds impossible values, or needs a clock that is detached";
	case -EEXIST:
		return "Two parts have the same number, or overlap";
	case -EFAULT:
		return "A node, owner or clock was copied, freed or overwritten while in use";
	case -EINVAL:
		return "An argument is missing, is not valid, or is in the wrong state";
	case -EIO:
		return "The output could not be written";
	case -ELOOP:
		return "Clocks or immediate runs would form a circle, or nest too deeply";
	case -EMSGSIZE:
		return "The record is cut short";
	case -ENOBUFS:
		return "The buffer is too small";
	case -ENOENT:
		return "The node is idle, or there is no such run, pass or wait";
	case -ENOMEM:
		return "There is no memory for the task, timer or record";
	case -ENOMSG:
		return "The record is of another kind";
	case -ENOSPC:
		return "The loop is at its limit of pending nodes";
	case -ENOTEMPTY:
		return "What would be loaded into still has pending nodes";
	case -ENOTSUP:
		return "The record is of a newer version";
	case -ENXIO:
		return "A timer, callback, clock, queue or owner is not listed, or was not found";
	case -EPERM:
		return "The loop is disabled";
	case -ERANGE:
		return "A time, count or size is out of range";
	case -EXDEV:
		return "The parts belong to different loops";
	default:
		return result < 0 ? "The error is not one of gamesched's" : "There was no error";
	}
}
