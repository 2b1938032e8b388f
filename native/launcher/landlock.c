/* Hides every file but the system's and the run's own. Older systems lack the header, hence the numbers. */
#define _GNU_SOURCE
#include "launcher.h"

#ifdef __linux__
#include <fcntl.h>
#include <stdint.h>
#include <unistd.h>

enum { CREATE_RULESET = 444, ADD_RULE = 445, RESTRICT_SELF = 446, ASK_VERSION = 1, PATH_BENEATH = 1 };
enum { EXECUTE = 1, WRITE_FILE = 2, READ_FILE = 4, READ_FOLDER = 8, SCOPE_SIGNALS = 2 };

/* Not all of /usr, nor /opt: people keep projects, and so rubrics, there. */
static const char *const SYSTEM_FOLDERS[] = {
    "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/proc", "/sys/devices/system/cpu", "/nix/store",
    "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec", "/usr/include", "/usr/share",
    "/usr/local/bin", "/usr/local/lib", "/usr/local/lib64", "/usr/local/libexec", "/usr/local/include",
    "/usr/local/share", NULL};
static const char *const DEVICES[] = {"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", NULL};

int landlock_version(void) {
    long version = syscall(CREATE_RULESET, NULL, 0, ASK_VERSION);
    return version < 0 ? 0 : version;
}

static void allow(int ruleset, const char *path, uint64_t access) {
    struct __attribute__((packed)) {
        uint64_t access;
        int32_t parent;
    } rule = {access, open(path, O_PATH | O_CLOEXEC)};
    if (rule.parent < 0) return;
    if (syscall(ADD_RULE, ruleset, PATH_BENEATH, &rule, 0)) fault("Landlock rule");
    close(rule.parent);
}

void restrict_files(const char *work_folder, const char *stdin_path) {
    int version = landlock_version();
    /* Version 1 knows 13 rights; 2 adds moving between folders, and 3 truncating. */
    uint64_t everything = (1 << (version >= 3 ? 15 : 12 + version)) - 1;
    struct {
        uint64_t files, network, scopes;
    } handled = {everything, 0, version >= 6 ? SCOPE_SIGNALS : 0};
    int ruleset = syscall(CREATE_RULESET, &handled, sizeof handled, 0);
    if (ruleset < 0) fault("Landlock ruleset");

    for (const char *const *path = SYSTEM_FOLDERS; *path; path++)
        allow(ruleset, *path, EXECUTE | READ_FILE | READ_FOLDER);
    for (const char *const *path = DEVICES; *path; path++) allow(ruleset, *path, READ_FILE | WRITE_FILE);
    allow(ruleset, stdin_path, READ_FILE);
    allow(ruleset, work_folder, everything);
    if (syscall(RESTRICT_SELF, ruleset, 0)) fault("Landlock");
    close(ruleset);
}
#else
int landlock_version(void) { return 0; }
#endif
