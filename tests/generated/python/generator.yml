# The generator would otherwise format its output, which nobody reads here.
post_hooks: []
