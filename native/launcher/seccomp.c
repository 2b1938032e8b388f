/* Refuses the system calls that reach outside a run, or leave something behind it. */
#define _GNU_SOURCE
#include "launcher.h"

#ifdef __linux__
#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined(__x86_64__)
#define ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined(__aarch64__)
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#else
#error "The sandbox supports x86-64 and AArch64"
#endif

/* Calls newer than some systems' headers. From 424 on, all architectures number them alike. */
enum { PIDFD_SEND_SIGNAL = 424, IO_URING_SETUP = 425, FIRST_UNREVIEWED = 447 };

#define REFUSE (SECCOMP_RET_ERRNO | EPERM)
#define COUNT(array) (sizeof(array) / sizeof *(array))

static struct sock_filter program[512];
static unsigned short length;

static void load(unsigned offset) { program[length++] = (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset); }
static void answer(unsigned action) { program[length++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, action); }
static void skip(unsigned test, unsigned value, int if_true, int if_false) {
    program[length++] = (struct sock_filter)BPF_JUMP(BPF_JMP | test | BPF_K, value, if_true, if_false);
}

static void refuse(const int *calls, size_t count) {
    for (size_t i = 0; i < count; i++) {
        skip(BPF_JEQ, calls[i], 0, 1);
        answer(REFUSE);
    }
}

/* Answers `listed` where the low half of the argument is one of `values`, and the opposite elsewhere. */
static void decide(int call, int argument, const int *values, int count, unsigned listed) {
    skip(BPF_JEQ, call, 0, count + 3);
    load(offsetof(struct seccomp_data, args) + 8 * argument);
    for (int i = 0; i < count; i++) skip(BPF_JEQ, values[i], count - i, 0);
    answer(listed == REFUSE ? SECCOMP_RET_ALLOW : REFUSE);
    answer(listed);
}

static void allow_only(int call, int argument, int value) { decide(call, argument, &value, 1, SECCOMP_RET_ALLOW); }

/* What Landlock leaves open to a run that shares the grader's user: files' attributes, and other processes. */
static void protect_shared_user(void) {
    const int calls[] = {
        SYS_truncate, SYS_fchownat, SYS_setxattr, SYS_lsetxattr, SYS_removexattr, SYS_lremovexattr,
        SYS_setpriority, SYS_ioprio_set,
#ifdef __x86_64__
        SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat,
#endif
    };
    refuse(calls, COUNT(calls));
    allow_only(SYS_utimensat, 1, 0); /* without a path it acts on an open file */
    /* The linker makes its output executable by this one mode, which opens a file to nobody else. */
    allow_only(SYS_fchmodat, 2, 0700);
#ifdef __x86_64__
    allow_only(SYS_chmod, 1, 0700);
#endif
    const int on_itself[] = {SYS_prlimit64, SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setattr};
    for (size_t i = 0; i < COUNT(on_itself); i++) allow_only(on_itself[i], 0, 0);
}

/* Before Linux 6.12 Landlock does not cover signals, so only the first process and its group can be named. */
static void keep_signals_inside(void) {
    const int own[] = {getpid(), -getpid(), 0};
    const int senders[] = {SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo};
    for (size_t i = 0; i < COUNT(senders); i++) decide(senders[i], 0, own, COUNT(own), SECCOMP_RET_ALLOW);
    decide(SYS_fcntl, 1, (int[]){F_SETOWN, F_SETOWN_EX}, 2, REFUSE);
    refuse((int[]){PIDFD_SEND_SIGNAL}, 1);
}

void restrict_calls(bool shares_user, bool signals_scoped) {
    load(offsetof(struct seccomp_data, arch));
    skip(BPF_JEQ, ARCHITECTURE, 1, 0);
    answer(REFUSE);
    load(offsetof(struct seccomp_data, nr));
    /* Later calls, and the x32 numbers, look absent: the C library then does without them. */
    skip(BPF_JGE, FIRST_UNREVIEWED, 0, 1);
    answer(SECCOMP_RET_ERRNO | ENOSYS);

    const int calls[] = {
        SYS_socket, SYS_socketpair, IO_URING_SETUP,                               /* the network */
        SYS_setsid, SYS_unshare, SYS_setns,                                       /* leaving the family */
        SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv,    /* objects that outlive it */
        SYS_msgctl, SYS_semget, SYS_semop, SYS_semtimedop, SYS_semctl, SYS_mq_open, SYS_mq_unlink,
        SYS_add_key, SYS_request_key, SYS_keyctl,
        SYS_memfd_create,                                                         /* memory that nobody counts */
        SYS_bpf, SYS_perf_event_open, SYS_userfaultfd,                            /* the usual ways into a kernel */
    };
    refuse(calls, COUNT(calls));
    if (shares_user) protect_shared_user();
    if (shares_user && !signals_scoped) keep_signals_inside();
    answer(SECCOMP_RET_ALLOW);

    struct sock_fprog filter = {length, program};
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)) fault("seccomp");
}
#endif
