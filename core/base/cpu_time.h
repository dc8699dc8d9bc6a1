#pragma once

// Seconds for which the calling thread has run. Unlike the wall clock, it stands still while other programs run.
double ow_cpu_time(void);
