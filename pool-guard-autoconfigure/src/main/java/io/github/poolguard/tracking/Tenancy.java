package io.github.poolguard.tracking;

/** Who had a server session between two times on the tracker's clock. */
public record Tenancy(long backendId, Site site, long from, long to) {}
