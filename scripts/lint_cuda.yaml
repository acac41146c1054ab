# For CUDA programs and the stand-in headers. Both are written as CUDA is in the wild, and many programs are wrong on
# purpose, so the checks on style and on narrowing are left out.
Checks: >
  -*, bugprone-*, misc-*, performance-*, portability-*,
  -bugprone-branch-clone, -bugprone-casting-through-void, -bugprone-easily-swappable-parameters,
  -bugprone-implicit-widening-of-multiplication-result, -bugprone-macro-parentheses, -bugprone-narrowing-conversions,
  -bugprone-multi-level-implicit-pointer-conversion, -bugprone-reserved-identifier, -bugprone-exception-escape,
  -misc-confusable-identifiers, -misc-const-correctness, -misc-include-cleaner, -misc-use-internal-linkage,
  -misc-non-private-member-variables-in-classes, -misc-use-anonymous-namespace, -misc-unconventional-assign-operator,
  -performance-enum-size, -performance-no-int-to-ptr
WarningsAsErrors: '*'
HeaderFilterRegex: '(include/warpcheck|tests|examples)/'
