package io.github.poolguard.internal.spring;

/**
 * Added to a guarded pool beside ShardingSphere, which knows that {@code jdbcUrl} means {@code url} only for Hikari's exact
 * class, and fails to start on any other pool that lacks this getter.
 */
public interface UrlProperty {

    String getUrl();
}
