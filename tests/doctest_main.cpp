#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
// The simulator's own handlers must see a kernel's signals.
#define DOCTEST_CONFIG_NO_POSIX_SIGNALS
#include <doctest/doctest.h>
