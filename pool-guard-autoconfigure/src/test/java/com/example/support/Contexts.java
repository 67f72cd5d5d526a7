package com.example.support;

import io.github.poolguard.autoconfigure.PoolGuardAutoConfiguration;
import java.util.UUID;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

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

    public static Database h2() {
        return new Database("jdbc:h2:mem:" + UUID.randomUUID(), "sa", "", null);
    }
}
