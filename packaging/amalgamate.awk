# Joins source files into one, with each of our headers in the place of its first #include.
#
#   awk -f amalgamate.awk -v name=OUTPUT FILE...
#
# It runs at the top of the source.  Every output but gamesched.h includes that one for the C API.

function die(message) {
	print "amalgamate: " message | "cat >&2"
	exit 1
}

# The file that an #include names, or "" for one of the system's.
function included(line,    header) {
	header = line
	sub(/^[^<"]*[<"]/, "", header)
	sub(/[>"].*/, "", header)
	if (header ~ /^gamesched[.\/]/)
		return "include/" header
	return line ~ /include[ \t]*"/ ? "lib/" header : ""
}

# What was copied inside a conditional may be left out by the compiler, so it must be copied again
# when it is next included.  Its guard makes that harmless.
function forget(level,    path) {
	for (path in copied_at)
		if (copied_at[path] >= level)
			copied_at[path] = 0
}

function follow_conditional(line) {
	if (line ~ /^#[ \t]*if/)
		depth++
	else if (line ~ /^#[ \t]*(else|elif)/)
		forget(depth)
	else if (line ~ /^#[ \t]*endif/)
		forget(depth--)
}

function include_once(path) {
	if (copied_at[path] || (name != "gamesched.h" && path ~ /^include\/.*\.h$/))
		return
	copied_at[path] = depth
	copy(path)
}

# What the library's files share is named sched__, and in one file it can be static.
function with_linkage(line) {
	if (line !~ /^[A-Za-z][^(=]*sched__/ || line ~ /^(static|typedef) /)
		return line
	sub(/^extern /, "", line)
	return "static " line
}

function read_file(path, lines,    count, line, status) {
	while ((status = (getline line < path)) > 0) {
		sub(/\r$/, "", line)
		lines[++count] = line
	}
	if (status < 0)
		die("cannot read " path)
	close(path)
	return count
}

function copy(path,    lines, count, i, line, guard, ending) {
	count = read_file(path, lines)
	print "\n/* ---- " path " ---- */"
	for (i = 1; i <= count; i++) {
		line = lines[i]
		if (path ~ /\.c$/ && line == "#include <gamesched/print.h>") {
			print "#if __STDC_HOSTED__"
			depth++
			ending = ending "#endif\n"
		} else if (line ~ /^#[ \t]*include/ && included(line) != "") {
			include_once(included(line))
		} else if (!guard && line ~ /^#ifndef [A-Z_]*_H(PP)?$/) {
			guard = depth
			print line
		} else {
			if (!(guard == depth && line ~ /^#endif/))
				follow_conditional(line)
			print with_linkage(line)
		}
		# A source file's macros end with it.
		if (path ~ /\.c$/ && match(line, /^#define [A-Za-z0-9_]+/))
			ending = "#undef " substr(line, 9, RLENGTH - 8) "\n" ending
	}
	printf "%s", ending
	if (ending ~ /#endif/)
		forget(depth--)
}

BEGIN {
	depth = 1
	print "/* " name ", joined from gamesched's sources by \"make amalgamation\".  Edit those. */"
	if (name == "gamesched.c")
		print "#define SCHED_DEFINING_"
	if (name != "gamesched.h")
		print "#include \"gamesched.h\""
	for (argument = 1; argument < ARGC; argument++)
		copy(ARGV[argument])
}
