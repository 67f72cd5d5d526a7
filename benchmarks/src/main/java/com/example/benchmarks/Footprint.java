package com.example.benchmarks;

import io.github.poolguard.PoolGuard;
import io.github.poolguard.PoolReport;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;

/** Background CPU on PostgreSQL: for a busy pool, one in an incident, and idle ones. */
public final class Footprint {

    private static final int SECONDS = 60;
    private static final Borrowing QUICK = new Borrowing(1000, 4);

    private final ConfigurableApplicationContext context;
    private final PoolGuard guard;
    private final List<DataSource> pools = new ArrayList<>();

    private Footprint(ConfigurableApplicationContext context) {
        this.context = context;
        this.guard = context.getBean(PoolGuard.class);
    }

    public static void main(String[] args) throws Exception {
        try (EmbeddedPostgres server = EmbeddedPostgres.start();
                ConfigurableApplicationContext context = Boot.application(
                                true, server.getJdbcUrl("postgres", "postgres"))
                        .web(WebApplicationType.SERVLET)
                        .run()) {
            new Footprint(context).measure();
        }
    }

    private void measure() {
        pools.add(context.getBean(DataSource.class));

        // Code that runs once a second takes minutes to be compiled.
        QUICK.run(pools, 4 * SECONDS);
        busy(QUICK, SECONDS);

        busy(new Borrowing(250, 25), SECONDS);
        busy(new Borrowing(600, 25), SECONDS / 3);
        idle(SECONDS);
        for (int count : new int[] {1, 100, 500}) {
            while (pools.size() < count) {
                pools.add(guard.watch("pool" + pools.size(), NullDriver.startedPool()));
            }
            idle(10);
            Background.measure(count + " idle pools", () -> idle(SECONDS / 3));
        }
    }

    private void busy(Borrowing borrowing, int seconds) {
        Background.measure(borrowing.toString(), () -> borrowing.run(pools, seconds));
        PoolReport pool = guard.report().pools().values().iterator().next();
        System.out.println("  " + pool.risk() + ", " + pool.littlesLaw());
    }

    private static void idle(int seconds) {
        NullDriver.pause(seconds * 1_000_000_000L);
    }
}
