package io.github.poolguard.internal.snapshot;

import io.github.poolguard.internal.stack.Site;

/** Who had a server session between two times on the tracker's clock. */
public record SessionUse(long backendId, Site site, long from, long to) {}
