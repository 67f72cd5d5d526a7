package com.example.support;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.Report;
import io.github.poolguard.autoconfigure.PoolGuardAutoConfiguration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

/** Small application contexts with Pool Guard. */
public final class Contexts {

    private Contexts() {}

    public static ApplicationContextRunner guarded() {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(PoolGuardAutoConfiguration.class));
    }

    /** With the pool that Boot makes. */
    public static ApplicationContextRunner on(Database database) {
        return guarded()
                .withConfiguration(AutoConfigurations.of(DataSourceAutoConfiguration.class))
                .withPropertyValues(database.properties());
    }

    public static AbstractRoutingDataSource router(Map<Object, Object> targets, Supplier<Object> key) {
        AbstractRoutingDataSource router = new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
                return key.get();
            }
        };
        router.setTargetDataSources(targets);
        return router;
    }

    /** A pool of one that has not been started. */
    public static HikariDataSource poolOver(DataSource source) {
        HikariDataSource pool = new HikariDataSource();
        pool.setDataSource(source);
        pool.setMaximumPoolSize(1);
        return pool;
    }

    public static Database h2() {
        return new Database("jdbc:h2:mem:" + UUID.randomUUID(), "sa", "", null);
    }

    /** Runs the context until a report passes the assertions, and returns that report. */
    public static Report until(ApplicationContextRunner runner, Consumer<Report> assertions) {
        AtomicReference<Report> passed = new AtomicReference<>();
        runner.run(context -> passed.set(Reports.eventually(context.getBean(PoolGuard.class), 15, assertions)));
        return passed.get();
    }

    /** With a pool that is full before Pool Guard first looks. */
    public static ApplicationContextRunner over(HikariDataSource pool) {
        return guarded().withBean("dataSource", HikariDataSource.class, () -> Database.filled(pool));
    }
}
