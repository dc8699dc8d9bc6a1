// The process and what surrounds it: signals, standard streams, and other programs.
#pragma once

#include "base/errors.h"

// Interruption. Signals belong to the whole process, so this is the one piece of global state. It does nothing until
// a program turns it on, which the library never does.

// From now on Ctrl-C, a hang-up or a request to terminate runs the clean-ups, newest first, and then ends the process
// by that signal. Call it before starting any thread.
void ow_interruption_catch(void);
// Between these two an interruption waits, so that making a thing and adding its clean-up are one step.
void ow_interruption_hold(void);
void ow_interruption_release(void);
// Both need the hold. `clean_up` runs on another thread.
void ow_interruption_add(void *object, GDestroyNotify clean_up);
void ow_interruption_remove(void *object);

// Streams

enum { OW_STANDARD_OUTPUT = 1, OW_STANDARD_ERROR = 2 };

// Writes every byte, or sets errno.
bool ow_stream_write(int descriptor, const void *bytes, size_t size);
// In characters; 0 when the stream is no terminal that can redraw a line.
int ow_terminal_width(int descriptor);

// Another program, fed through its standard input.

typedef struct OwChild OwChild;

// `arguments` ends with NULL, and no shell reads them.
OwChild *ow_child_start(const char *const *arguments, GError **error);
// When it fails, the error is what the program printed.
bool ow_child_write(OwChild *child, const void *bytes, size_t size, GError **error);
// Ends its input, and waits for it to succeed.
bool ow_child_finish(OwChild *child, GError **error);
// Kills it if it still runs. NULL is allowed.
void ow_child_free(OwChild *child);
