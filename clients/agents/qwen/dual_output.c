#include "dual_output.h"

#include "clients/agents/kit/session/folder.h"
#include "clients/base/system/file.h"
#include "proto/support/alloc.h"
#include "proto/support/linux_process.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

extern const struct agent qwen_agent;

static void sweep(const char *folder) {
    DIR *files = opendir(folder);
    if (!files)
        return;
    fchmod(dirfd(files), S_IRWXU);
    for (const struct dirent *file; (file = readdir(files));) {
        pid_t launcher = (pid_t)strtol(file->d_name, NULL, 10);
        if (launcher > 0 && process_has_ended(launcher))
            unlinkat(dirfd(files), file->d_name, 0);
    }
    closedir(files);
}

static void open_events(struct dual_output *output, const char *path) {
    output->events_file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (output->events_file < 0)
        return;
    AUTO_FREE char *open_file = process_descriptor_path(getpid(), output->events_file);
    output->events = line_tail_at_end(open_file);
    unlink(output->events_path);
}

/* After a session's process that has died, only Qwen's own descriptor leads there. */
static void find_nameless_events(struct dual_output *output, pid_t qwen) {
    AUTO_FREE char *path = process_deleted_file_path(qwen, basename(output->events_path));
    if (path)
        open_events(output, path);
}

void dual_output_init(struct dual_output *output, pid_t qwen) {
    const char *launcher = getenv(DUAL_OUTPUT_VARIABLE);
    AUTO_FREE char *own = agent_folder(&qwen_agent);
    AUTO_FREE char *folder = alloc_format("%s/" DUAL_OUTPUT_FOLDER, own);
    sweep(folder);
    *output = (struct dual_output){.events_file = -1};
    /* Without the variable, all terminals would share one pair. */
    if (!launcher) {
        AUTO_FREE char *shared =
            alloc_format("%s/${" DUAL_OUTPUT_VARIABLE "}" DUAL_OUTPUT_EVENTS, folder);
        unlink(shared);
        return;
    }
    output->events_path = alloc_format("%s/%s" DUAL_OUTPUT_EVENTS, folder, launcher);
    if (!process_has_option(qwen, "--input-file") && !process_has_option(qwen, "--inputFile"))
        output->commands_path = alloc_format("%s/%s" DUAL_OUTPUT_COMMANDS, folder, launcher);
    find_nameless_events(output, qwen);
}

void dual_output_deinit(struct dual_output *output) {
    if (output->commands_path)
        unlink(output->commands_path);
    free(output->events_path);
    free(output->commands_path);
    cleanup_descriptor(&output->events_file);
    line_tail_deinit(&output->events);
}

const char *dual_output_events_path(const struct dual_output *output) {
    return output->events_file < 0 ? output->events_path : output->events.path;
}

json_t *dual_output_next(struct dual_output *output) {
    if (output->events_file < 0 && output->events_path)
        open_events(output, output->events_path);
    return line_tail_next(&output->events, "\"type\"");
}

bool dual_output_send_new(const struct dual_output *output, json_t *command) {
    AUTO_CLOSE int fd =
        open(output->commands_path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC,
             S_IRUSR | S_IWUSR);
    return file_write_json_new(fd, command);
}
