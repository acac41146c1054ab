# How checked code is compiled and linked. The command line and the warpcheck::checked target both use these lists.
#
# Every access in the source has to reach a hook, and every barrier call has to keep an address of its own. Optimizers
# hoist, merge and delete both, so they are kept off; tests/programs/access_forms.cu shows that this is enough.
set(common_flags -g1 -fPIC -fno-strict-aliasing -fwrapv -ffp-contract=off -fno-math-errno -U_FORTIFY_SOURCE
  -fno-builtin-printf -fno-builtin-malloc -fno-builtin-free)
set(instrument_flags ${common_flags} -fsanitize=thread -fsanitize=shift-exponent,float-cast-overflow
  -fsanitize-recover=shift-exponent,float-cast-overflow -fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset
  -fno-builtin-memcmp -fno-builtin-memchr)
# For `--checks none`.
set(unchecked_flags ${common_flags} -O3 -fno-plt -fno-semantic-interposition -fno-finite-loops)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  list(APPEND instrument_flags -Og -fno-elide-constructors --param=tsan-distinguish-volatile=1 -Wno-tsan
       -fno-plt -fno-semantic-interposition -fno-finite-loops -fno-thread-jumps -fno-tree-fre -fno-tree-dse -fno-tree-sink
       -fno-tree-dominator-opts -fno-ipa-pure-const -fno-tree-loop-im -fno-move-loop-invariants -fno-tree-pre -fno-gcse
       --include=warpcheck/detail/library_calls.h)
  set(lock_step_flags -fsanitize-coverage=trace-pc -fno-reorder-blocks)
  # Only -O0 keeps every local readable. Dead code still has to go, to show which atomics' results are unused.
  set(debugger_flags -O0 -fenable-tree-early_optimizations -ftree-dce)
else()
  list(APPEND instrument_flags -O0 -gdwarf-4 -fdebug-compilation-dir=/ -gline-tables-only -fdebug-info-for-profiling
       -mllvm=-tsan-distinguish-volatile=1
       -mllvm=-tsan-instrument-read-before-write=1 -mllvm=-tsan-handle-cxx-exceptions=0 -Wno-unused-command-line-argument)
  set(lock_step_flags -fsanitize-coverage=trace-pc,no-prune)
  set(debugger_flags -O0)
endif()

list(APPEND lock_step_flags -DWARPCHECK_LOCK_STEP=true)

if(APPLE)
  set(link_flags -Wl,-no_deduplicate)
else()
  set(link_flags "")
  foreach(function memcpy memmove memset memcmp memchr printf malloc free _Znwm _Znam _ZdlPv _ZdlPvm _ZdaPv _ZdaPvm
                   __assert_fail __cxa_guard_acquire _exit _Exit quick_exit)
    list(APPEND link_flags -Wl,--wrap=${function})
  endforeach()
  foreach(function _Znwm _Znam _ZdlPv _ZdlPvm _ZdaPv _ZdaPvm)
    list(APPEND link_flags -Wl,--wrap=${function}St11align_val_t)
  endforeach()
  foreach(function acos acosh asin asinh atan atan2 atanh cbrt cos cosh erf erfc exp exp10 exp2 expm1 hypot lgamma log
      log10 log1p log2 pow sin sinh tan tanh tgamma)
    list(APPEND link_flags -Wl,--wrap=${function},--wrap=${function}f)
  endforeach()
endif()
