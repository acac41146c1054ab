#include "sim/platform/context_switch.hpp"

#include <array>
#include <new>

#ifdef __APPLE__
#define FUNCTION(name) ".text\n.p2align 6\n.private_extern _" name "\n.globl _" name "\n_" name ":\n"
#else
#define FUNCTION(name) ".text\n.p2align 6\n.hidden " name "\n.globl " name "\n.type " name ", %function\n" name ":\n"
#endif

namespace warpcheck::sim {

#if defined(__x86_64__)

asm(FUNCTION("warpcheck_switch_context") R"(
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  mov %rsi, %rsp
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  mov %rdx, %rax
  pop %rcx
  jmp *%rcx
)");

struct FirstFrame {
  std::array<std::uint64_t, 6> registers{};
  void (*resume_at)() = nullptr;
  std::uint64_t end_of_call_stack = 0;
};

#elif defined(__aarch64__)

asm(FUNCTION("warpcheck_switch_context") R"(
  sub sp, sp, #176
  stp x19, x20, [sp, #0]
  stp x21, x22, [sp, #16]
  stp x23, x24, [sp, #32]
  stp x25, x26, [sp, #48]
  stp x27, x28, [sp, #64]
  stp d8, d9, [sp, #80]
  stp d10, d11, [sp, #96]
  stp d12, d13, [sp, #112]
  stp d14, d15, [sp, #128]
  stp x29, x30, [sp, #144]
  str x30, [sp, #160]
  mov x9, sp
  str x9, [x0]
  mov sp, x1
  ldp x19, x20, [sp, #0]
  ldp x21, x22, [sp, #16]
  ldp x23, x24, [sp, #32]
  ldp x25, x26, [sp, #48]
  ldp x27, x28, [sp, #64]
  ldp d8, d9, [sp, #80]
  ldp d10, d11, [sp, #96]
  ldp d12, d13, [sp, #112]
  ldp d14, d15, [sp, #128]
  ldp x29, x30, [sp, #144]
  ldr x9, [sp, #160]
  add sp, sp, #176
  mov x0, x2
  ret x9
)");

struct FirstFrame {
  std::array<std::uint64_t, 20> registers{};
  void (*resume_at)() = nullptr;
  std::uint64_t padding = 0;
};

#else
#error "warpcheck runs on x86-64 and 64-bit Arm"
#endif

Context make_context(std::uintptr_t stack_top, void (*entry)()) {
  return new (reinterpret_cast<void*>(stack_top - sizeof(FirstFrame))) FirstFrame{.resume_at = entry};
}

}  // namespace warpcheck::sim
