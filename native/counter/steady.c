/* Hides what differs from run to run and from machine to machine: srand(time(NULL)) must not change a grade. */
#include "counter.h"

#include <libvex_guest_amd64.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_machine.h>
#include <pub_tool_vki.h>
#include <pub_tool_vkiscnums.h>

enum { BILLION = 1000000000, PROCESS = 4242 };

/* One of valgrind's models, without AVX. The C library chooses its strlen and memcpy by the processor. */
void amd64g_dirtyhelper_CPUID_sse42_and_cx16(VexGuestAMD64State *state);

/* Each instruction takes a nanosecond. */
static ULong nanoseconds(void) { return (ULong)BILLION * BILLION + total(); }

static UInt random_bits(void) {
    static UInt seed = 1;
    return VG_(random)(&seed) >> 16;
}

/* Bit 32 says that the instruction worked. */
static ULong random_from_processor(void) {
    ULong high = random_bits();
    return 1ULL << 32 | high << 16 | random_bits();
}

static void replace(IRDirty *helper, const HChar *name, void *function) {
    if (VG_(strstr)(helper->cee->name, name)) helper->cee = mkIRCallee(0, "steady", function);
}

void steady_instruction(IRDirty *helper) {
    replace(helper, "_CPUID", amd64g_dirtyhelper_CPUID_sse42_and_cx16);
    replace(helper, "_RDRAND", random_from_processor);
    replace(helper, "_RDSEED", random_from_processor);
    /* RDTSCP has no result of its own, but writes the registers. */
    if (helper->tmp != IRTemp_INVALID) replace(helper, "_RDTSC", nanoseconds);
}

static void set_result(ThreadId thread, ULong result) {
    VG_(set_shadow_regs_area)(thread, 0, offsetof(VexGuestAMD64State, guest_RAX), sizeof result, (const UChar *)&result);
}

static void set_time(UWord place, ULong parts_of_second) {
    ULong now = nanoseconds(), *fields = (ULong *)place;
    if (fields) fields[0] = now / BILLION, fields[1] = now % BILLION / (BILLION / parts_of_second);
}

static void set_random(UWord place, SizeT length) {
    for (SizeT i = 0; i < length; i++) ((UChar *)place)[i] = random_bits();
}

static Bool is_random_device(Int file) {
    enum { RANDOM = 0x108, URANDOM = 0x109 };
    struct vg_stat found;
    return file > 2 && !VG_(fstat)(file, &found) && VKI_S_ISCHR(found.mode) && (found.rdev == RANDOM || found.rdev == URANDOM);
}

/* The kernel has just written to the same places, so they are the program's. */
void steady_call(ThreadId thread, UInt call, UWord *arguments, UInt count, SysRes result) {
    if (sr_isError(result)) return;
    switch (call) {
    case __NR_time:
        set_result(thread, nanoseconds() / BILLION);
        if (arguments[0]) *(ULong *)arguments[0] = nanoseconds() / BILLION;
        break;
    case __NR_gettimeofday: set_time(arguments[0], 1000000); break;
    case __NR_clock_gettime: set_time(arguments[1], BILLION); break;
    case __NR_getpid: set_result(thread, PROCESS); break;
    case __NR_getrandom: set_random(arguments[0], sr_Res(result)); break;
    case __NR_read:
        if (is_random_device(arguments[0])) set_random(arguments[1], sr_Res(result));
    }
}
