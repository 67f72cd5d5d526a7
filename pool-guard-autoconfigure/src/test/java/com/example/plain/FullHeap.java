package com.example.plain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.Risk;
import io.github.poolguard.autoconfigure.PoolGuardAutoConfiguration;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import javax.sql.DataSource;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** An application whose heap is full for a while, and whose pool then runs dry. It needs a JVM of its own. */
final class FullHeap {

    private static Object[] ballast;

    private FullHeap() {}

    public static void main(String[] args) throws Exception {
        HikariDataSource bare = new HikariDataSource();
        bare.setJdbcUrl("jdbc:h2:mem:heap");
        bare.setMaximumPoolSize(1);
        bare.setConnectionTimeout(250);
        AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        context.registerBean("pool", HikariDataSource.class, () -> bare);
        context.register(PoolGuardAutoConfiguration.class);
        context.refresh();
        PoolGuard guard = context.getBean(PoolGuard.class);
        DataSource pool = context.getBean(DataSource.class);
        MeterRegistry meters = new SimpleMeterRegistry();
        context.getBean(MeterBinder.class).bindTo(meters);
        for (int i = 0; i < 30; i++) {
            pool.getConnection().close();
        }
        print("before", Risk.LOW, guard, meters);
        Connection held = pool.getConnection();

        fillFor(Duration.ofSeconds(3).toNanos());

        assertThat(catchThrowable(pool::getConnection)).isInstanceOf(SQLException.class);
        print("after", Risk.EXHAUSTED, guard, meters);
        held.close();
    }

    /** Takes back whatever other threads let go of. */
    private static void fillFor(long nanos) {
        long start = System.nanoTime();
        for (int size = 1 << 16; size > 1 || System.nanoTime() - start < nanos; ) {
            try {
                Object[] more = new Object[size];
                more[0] = ballast;
                ballast = more;
            } catch (OutOfMemoryError full) {
                start = size > 1 ? System.nanoTime() : start;
                size = Math.max(1, size / 16);
            }
        }
        ballast = null;
    }

    private static void print(String when, Risk expected, PoolGuard guard, MeterRegistry meters) {
        catchThrowable(() -> await().ignoreExceptions()
                .until(() -> meters.get("poolguard.risk").gauge().value() == expected.ordinal()));
        System.out.println(when + " " + guard.report().risk() + " "
                + meters.get("poolguard.risk").gauge().value());
    }
}
