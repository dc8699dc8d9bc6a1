#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { USUAL_TERMINAL_WIDTH = 80, LONGEST_COMPLAINT = 2000 };

typedef struct {
    void *object;
    GDestroyNotify run;
} CleanUp;

static struct {
    GMutex hold;
    GArray *clean_ups; // NULL until a program catches interruptions
    int pipe[2];
} interruption;

// A handler may take no lock, so it only wakes the thread below.
static void pass_signal_on(int number) {
    int saved = errno;
    ow_stream_write(interruption.pipe[1], &number, sizeof number);
    errno = saved;
}

static void *await_signal(void *unused) {
    int number;
    while (read(interruption.pipe[0], &number, sizeof number) < 0)
        if (errno != EINTR) return unused;
    ow_interruption_hold();
    for (guint i = interruption.clean_ups->len; i-- > 0;) {
        CleanUp clean_up = g_array_index(interruption.clean_ups, CleanUp, i);
        clean_up.run(clean_up.object);
    }
    (void)signal(number, SIG_DFL);
    (void)raise(number);
    _exit(128 + number); // a container's first process outlives its own signal
}

void ow_interruption_catch(void) {
    if (!g_unix_open_pipe(interruption.pipe, FD_CLOEXEC, NULL)) return;
    interruption.clean_ups = g_array_new(FALSE, FALSE, sizeof(CleanUp));
    g_thread_unref(g_thread_new("signals", await_signal, NULL));
    const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction old, new = {.sa_handler = pass_signal_on, .sa_flags = SA_RESTART};
        // One that is ignored, as under nohup, stays so.
        if (!sigaction(numbers[i], NULL, &old) && old.sa_handler != SIG_IGN) sigaction(numbers[i], &new, NULL);
    }
    (void)signal(SIGXFSZ, SIG_IGN); // past `ulimit -f`, a write then fails like any other
}

void ow_interruption_hold(void) {
    if (interruption.clean_ups) g_mutex_lock(&interruption.hold);
}

void ow_interruption_release(void) {
    if (interruption.clean_ups) g_mutex_unlock(&interruption.hold);
}

void ow_interruption_add(void *object, GDestroyNotify clean_up) {
    if (interruption.clean_ups) g_array_append_vals(interruption.clean_ups, &(CleanUp){object, clean_up}, 1);
}

void ow_interruption_remove(void *object) {
    GArray *clean_ups = interruption.clean_ups;
    for (guint i = clean_ups ? clean_ups->len : 0; i-- > 0;)
        if (g_array_index(clean_ups, CleanUp, i).object == object) g_array_remove_index(clean_ups, i);
}

static bool write_all(ssize_t (*write_some)(int, const void *, size_t), int descriptor, const char *bytes,
                      size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = write_some(descriptor, bytes + done, size - done);
        if (count < 0 && errno != EINTR) return false;
        done += (size_t)MAX(count, 0);
    }
    return true;
}

bool ow_stream_write(int descriptor, const void *bytes, size_t size) {
    return write_all(write, descriptor, bytes, size);
}

int ow_terminal_width(int descriptor) {
    struct winsize size;
    if (ioctl(descriptor, TIOCGWINSZ, &size) || !g_strcmp0(g_getenv("TERM"), "dumb")) return 0;
    return size.ws_col ? size.ws_col : USUAL_TERMINAL_WIDTH;
}

struct OwChild {
    char *name;
    GPid id;   // 0 once it has ended
    int input; // a socket, since sending to a dead one raises no SIGPIPE
    int complaints;
    GThread *listener;
};

// Reads all along, so that a talkative program never blocks.
static void *collect_complaints(void *child) {
    GString *text = g_string_new("");
    char chunk[LONGEST_COMPLAINT];
    for (ssize_t count; (count = read(((OwChild *)child)->complaints, chunk, sizeof chunk)) > 0;)
        if (text->len < LONGEST_COMPLAINT) g_string_append_len(text, chunk, count);
    return g_strchomp(g_string_free(text, FALSE));
}

static void kill_child(void *data) {
    OwChild *child = data;
    kill(child->id, SIGKILL);
    waitpid(child->id, NULL, 0);
}

OwChild *ow_child_start(const char *const *arguments, GError **error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends)) {
        ow_fail(error, "cannot run %s: %s", arguments[0], g_strerror(errno));
        return NULL;
    }
    OwChild *child = g_new(OwChild, 1);
    *child = (OwChild){.name = g_strdup(arguments[0]), .input = ends[0], .complaints = -1};
    GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL;
    ow_interruption_hold();
    bool started = g_spawn_async_with_pipes_and_fds(NULL, arguments, NULL, flags, NULL, NULL, ends[1], -1, -1, NULL,
                                                    NULL, 0, &child->id, NULL, NULL, &child->complaints, error);
    if (started) ow_interruption_add(child, kill_child);
    ow_interruption_release();
    close(ends[1]);
    if (started) child->listener = g_thread_new("child", collect_complaints, child);
    if (!started) g_clear_pointer(&child, ow_child_free);
    return child;
}

static ssize_t send_quietly(int descriptor, const void *bytes, size_t size) {
    return send(descriptor, bytes, size, MSG_NOSIGNAL);
}

bool ow_child_write(OwChild *child, const void *bytes, size_t size, GError **error) {
    if (write_all(send_quietly, child->input, bytes, size)) return true;
    return ow_child_finish(child, error) && ow_fail(error, "%s stopped reading before the end", child->name);
}

bool ow_child_finish(OwChild *child, GError **error) {
    shutdown(child->input, SHUT_WR);
    g_autofree char *complaints = g_thread_join(g_steal_pointer(&child->listener));
    int status = 0;
    ow_interruption_hold();
    waitpid(child->id, &status, 0);
    child->id = 0;
    ow_interruption_remove(child);
    ow_interruption_release();
    g_autoptr(GError) ending = NULL;
    if (g_spawn_check_wait_status(status, &ending)) return true;
    return ow_fail(error, "%s failed: %s", child->name, *complaints ? complaints : ending->message);
}

void ow_child_free(OwChild *child) {
    if (!child) return;
    if (child->id) {
        kill(child->id, SIGKILL);
        ow_child_finish(child, NULL);
    }
    close(child->input);
    if (child->complaints >= 0) close(child->complaints);
    g_free(child->name);
    g_free(child);
}
