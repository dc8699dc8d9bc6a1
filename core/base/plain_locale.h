// For code that is not ours and formats, parses or sorts by the locale, which a host program may have set.
#pragma once

// Gives this thread the "C" locale. Pass the result to ow_plain_locale_leave.
void *ow_plain_locale_enter(void);
void ow_plain_locale_leave(void *before);
