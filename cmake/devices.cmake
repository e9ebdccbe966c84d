# The drivers whose vendors' headers are present, and the kernel sources that the library embeds.
