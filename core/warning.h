// Warnings of what works, but slowly or by luck.
#pragma once

// Prints to the standard error, unless this process has already warned of the same `subject` and `topic`.
void WarnOnce(const char *subject, const char *topic, const char *format, ...) __attribute__((format(printf, 3, 4)));
