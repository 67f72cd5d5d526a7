package io.github.poolguard.internal.report;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.Plan;
import io.github.poolguard.PlanRequest;
import io.github.poolguard.PoolDetail;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.Report;
import java.util.Optional;
import java.util.function.BiFunction;

/** The {@link PoolGuard} that an application gets: it answers from the running guard's latest report. */
public final class DefaultPoolGuard implements PoolGuard {

    private final Guard guard;
    private final BiFunction<String, HikariDataSource, HikariDataSource> wrapper;

    public DefaultPoolGuard(Guard guard, BiFunction<String, HikariDataSource, HikariDataSource> wrapper) {
        this.guard = guard;
        this.wrapper = wrapper;
    }

    @Override
    public Report report() {
        return guard.awaitFirstReport().report();
    }

    @Override
    public Optional<PoolDetail> pool(String name) {
        return guard.awaitFirstReport().detail(name);
    }

    @Override
    public HikariDataSource watch(String name, HikariDataSource pool) {
        if (name.isBlank()) {
            throw new IllegalArgumentException("A pool needs a name");
        }
        return wrapper.apply(name, pool);
    }

    @Override
    public Plan plan(PlanRequest request) {
        return new Planner(guard.awaitFirstReport(), guard.settings(), request).plan();
    }
}
