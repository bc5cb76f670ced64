#!/usr/bin/env -S sed -f
# For Doxygen: makes the comment at the top of a header into the documentation of that file.
1,/^#/s|^//|///|
1s|^///|/// \\file\n///|
