#ifndef RUBRICATE_LAUNCHER_H
#define RUBRICATE_LAUNCHER_H

#include <stdbool.h>
#include <sys/types.h>

/* launcher.c: reports the sandbox's own failure, with errno, and exits. */
_Noreturn void fault(const char *what);

/* user.c: the throwaway user of a run that root starts. */
uid_t claim_user(void);
void hand_over(const char *folder, uid_t user);
void become(uid_t user);
void remove_files_of(uid_t user, const char *shared_folder);

/* landlock.c: the version is 0 where the kernel has no Landlock. */
int landlock_version(void);
void restrict_files(const char *work_folder, const char *stdin_path);

/* seccomp.c */
void restrict_calls(bool shares_user, bool signals_scoped);

/* family.c: the program and all its descendants, known by their session. */
struct usage {
    long cpu_ms;
    long memory_kb;
    bool runnable;
};
struct usage measure_family(pid_t session);
void end_family(pid_t session);

#endif
