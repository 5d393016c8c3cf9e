/* What Linux tells of another process of this user's. With linux.h, it is what a port replaces. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

struct process_status {
    pid_t pid, parent, session;
    int terminal;       /* its controlling one; 0 for none */
    int64_t start_time; /* with the pid, this names one process */
    bool has_ended, is_suspended, ignores_suspend;
    char name[16];
};

/* Leaves `status` as it was if there is no such process. */
bool process_read_status(pid_t process, struct process_status *status);
bool process_has_ended(pid_t process);
bool process_is_suspended(pid_t process);

/* A descriptor that is readable once the process has ended. It is -1 if that has happened already,
 * and where the kernel is too old or a sandbox forbids it. */
int process_end_open(pid_t process);

void process_each(void (*visit)(pid_t process, void *context), void *context);

/* Differs between containers whose pids mean different processes. */
uint64_t process_namespace(void);

/* Each of these is one allocation to free, or NULL if it cannot be read. */
char **process_arguments(pid_t process);                 /* ends with NULL, as argv does */
char *process_variable(pid_t process, const char *name); /* as it was when the process started */
char *process_program(pid_t process);
char *process_folder(pid_t process);
char *process_window(pid_t process); /* its input's terminal, a file that goes when that closes */

/* Whether both started with the same value for it, or both with none. */
bool processes_share_variable(pid_t one, pid_t other, const char *name);

bool process_has_argument(pid_t process, const char *argument);

/* Whether the option is an argument, alone or with "=" and a value. */
bool process_has_option(pid_t process, const char *option);

bool process_has_terminal(pid_t process, int fd);

/* When its terminal was last read, or written to; 0 if it has none. These move on in steps. */
time_t process_last_input(pid_t process);
time_t process_last_output(pid_t process);
#define TERMINAL_STEP_SECONDS 8

/* Whether it reads its terminal key by key, as a program with a screen of its own does. */
bool process_reads_keys(pid_t process);

/* A path to what the process has open, which leads nowhere once it closes that or ends. Free it. */
char *process_descriptor_path(pid_t process, int fd);

/* Such a path to a deleted file that had this name and that the process holds open, or NULL. */
char *process_deleted_file_path(pid_t process, const char *name);
