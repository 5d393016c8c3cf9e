#include "channel.h"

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

static void open_events(struct channel *channel, const char *path) {
    channel->events_file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (channel->events_file < 0)
        return;
    AUTO_FREE char *open_file = process_descriptor_path(getpid(), channel->events_file);
    channel->events = line_tail_at_end(open_file);
    unlink(channel->events_path);
}

/* After a follower that has died, only Qwen's own descriptor leads there. */
static void find_nameless_events(struct channel *channel, pid_t qwen) {
    AUTO_FREE char *path = process_deleted_file_path(qwen, basename(channel->events_path));
    if (path)
        open_events(channel, path);
}

void channel_init(struct channel *channel, pid_t qwen) {
    const char *launcher = getenv(CHANNEL_VARIABLE);
    AUTO_FREE char *own = agent_folder(&qwen_agent);
    AUTO_FREE char *folder = alloc_format("%s/" CHANNEL_FOLDER, own);
    sweep(folder);
    *channel = (struct channel){.events_file = -1};
    /* Without the variable, all terminals would share one pair. */
    if (!launcher) {
        AUTO_FREE char *shared = alloc_format("%s/${" CHANNEL_VARIABLE "}" CHANNEL_EVENTS, folder);
        unlink(shared);
        return;
    }
    channel->events_path = alloc_format("%s/%s" CHANNEL_EVENTS, folder, launcher);
    if (!process_has_option(qwen, "--input-file") && !process_has_option(qwen, "--inputFile"))
        channel->commands_path = alloc_format("%s/%s" CHANNEL_COMMANDS, folder, launcher);
    find_nameless_events(channel, qwen);
}

void channel_deinit(struct channel *channel) {
    if (channel->commands_path)
        unlink(channel->commands_path);
    free(channel->events_path);
    free(channel->commands_path);
    cleanup_descriptor(&channel->events_file);
    line_tail_deinit(&channel->events);
}

const char *channel_events_path(const struct channel *channel) {
    return channel->events_file < 0 ? channel->events_path : channel->events.path;
}

json_t *channel_next(struct channel *channel) {
    if (channel->events_file < 0 && channel->events_path)
        open_events(channel, channel->events_path);
    return line_tail_next(&channel->events, "\"type\"");
}

bool channel_send_new(const struct channel *channel, json_t *command) {
    AUTO_CLOSE int fd =
        open(channel->commands_path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW | O_CLOEXEC,
             S_IRUSR | S_IWUSR);
    return file_write_json_new(fd, command);
}
