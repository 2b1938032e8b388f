/* Runs a command as on a kernel without Landlock, namespaces or ptrace, and with no more power than root has in Docker. */
#include <errno.h>
#include <linux/audit.h>
#include <linux/capability.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ABSENT(call) BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS)

enum { LANDLOCK_CREATE_RULESET = 444, I386_PTRACE = 26 };

int main(int argc, char **argv) {
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, arch)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, AUDIT_ARCH_I386, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
#ifdef ONLY_NAMESPACES
        ABSENT(-1),
#else
        ABSENT(I386_PTRACE),
#endif
#ifdef WITHOUT_32_BIT
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL),
#else
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
#endif
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
#ifndef ONLY_NAMESPACES
        ABSENT(LANDLOCK_CREATE_RULESET),
        ABSENT(SYS_ptrace),
#endif
        ABSENT(SYS_unshare),
        ABSENT(SYS_setns),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog filter = {sizeof steps / sizeof *steps, steps};
    const int powers[] = {CAP_SYS_ADMIN, CAP_SYS_PTRACE, CAP_SYS_RESOURCE, CAP_NET_ADMIN, CAP_IPC_OWNER, CAP_DAC_READ_SEARCH};
    for (size_t i = 0; i < sizeof powers / sizeof *powers; i++) prctl(PR_CAPBSET_DROP, powers[i]);
    if (argc < 2 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)) return 1;
    execvp(argv[1], argv + 1);
    return 1;
}
