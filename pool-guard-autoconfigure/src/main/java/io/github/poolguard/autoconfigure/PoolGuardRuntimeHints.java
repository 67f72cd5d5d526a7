package io.github.poolguard.autoconfigure;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import io.github.poolguard.Plan;
import io.github.poolguard.PoolDetail;
import io.github.poolguard.Report;
import io.github.poolguard.internal.database.DatabaseKind;
import io.github.poolguard.internal.probe.ProbeSockets;
import java.sql.CallableStatement;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.Statement;
import java.sql.Wrapper;
import java.util.Map;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.BindingReflectionHintsRegistrar;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.boot.context.properties.bind.BindableRuntimeHintsRegistrar;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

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
                        ClassUtils.resolveClassName("io.github.poolguard.internal.actuate.Plans$Refusal", loader));
        hints.resources()
                .registerPattern("io/github/poolguard/internal/actuate/page/*")
                .registerPattern("io/github/poolguard/internal/actuate/page/uplot/*");
        BindableRuntimeHintsRegistrar.forTypes(PoolGuardProperties.class).registerHints(hints);
        hints.proxies()
                .registerJdkProxy(DatabaseMetaData.class)
                .registerJdkProxy(CallableStatement.class)
                .registerJdkProxy(DataSource.class);
        hints.reflection().registerType(ProbeSockets.class, MemberCategory.INVOKE_PUBLIC_CONSTRUCTORS);
        Stream.of(HikariDataSource.class, HikariPool.class)
                .forEach(type -> ReflectionUtils.doWithFields(type, hints.reflection()::registerField));
        Stream.concat(
                        Stream.of(
                                DatabaseMetaData.class.getName(),
                                CallableStatement.class.getName(),
                                PreparedStatement.class.getName(),
                                Statement.class.getName(),
                                Wrapper.class.getName(),
                                "com.zaxxer.hikari.HikariConfig",
                                "com.zaxxer.hikari.HikariCredentialsProvider"),
                        DatabaseKind.sessionIdGetters().map(Map.Entry::getKey))
                .forEach(type ->
                        hints.reflection().registerTypeIfPresent(loader, type, MemberCategory.INVOKE_PUBLIC_METHODS));
    }
}
