/* The one header brings the names of the errors that the calls return. */
#include <gamesched.h>

int main(void)
{
	return sched_node_after(NULL, NULL, 0) != -EINVAL;
}
