package io.github.poolguard.autoconfigure;

import io.github.poolguard.Plan;
import io.github.poolguard.PoolDetail;
import io.github.poolguard.Report;
import java.sql.DatabaseMetaData;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.util.ClassUtils;

/** Declares Pool Guard's reflection, proxies and resources for ahead-of-time processing. */
final class PoolGuardRuntimeHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        new BindingReflectionHintsRegistrar()
                .registerReflectionHints(
                        hints.reflection(),
                        Report.class,
                        PoolDetail.class,
                        Plan.class,
                        ClassUtils.resolveClassName("io.github.poolguard.actuate.Plans$Refusal", loader));
        hints.resources()
                .registerPattern("io/github/poolguard/actuate/page/*")
                .registerPattern("io/github/poolguard/actuate/page/uplot/*");
        hints.proxies().registerJdkProxy(DatabaseMetaData.class);
        Stream.of(
                        DatabaseMetaData.class.getName(),
                        "com.zaxxer.hikari.HikariConfig",
                        "com.zaxxer.hikari.HikariCredentialsProvider",
                        "org.postgresql.jdbc.PgConnection",
                        "org.mariadb.jdbc.Connection",
                        "com.mysql.cj.jdbc.ConnectionImpl")
                .forEach(type ->
                        hints.reflection().registerTypeIfPresent(loader, type, MemberCategory.INVOKE_PUBLIC_METHODS));
    }
}
