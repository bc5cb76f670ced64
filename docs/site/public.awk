# Doxygen's view of a header. It leaves out `namespace detail`, but for the classes in `exposed`, which public classes
# derive from or give to programs. The comment at the top becomes the documentation of the file.
NR == 1 { print "/// \\file"; at_top = 1 }
/^#/ { at_top = 0 }
at_top { sub(/^\/\//, "///") }

/^namespace .*[{]$/ { depth++; path[depth] = path[depth - 1] " " $2; opened = NR; print; next }
# clang-format gives a namespace of one line no closing comment.
/^[}]  \/\/ namespace/ || (/^[}]$/ && NR == opened + 2) { depth--; print; next }
path[depth] !~ /detail/ || path[depth] ~ /exposed/ || /^using (.* = )?(exposed::|[A-Za-z]*Base<)/ || /^#(if|el|endif)/ { print }
