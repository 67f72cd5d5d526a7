package com.example.plain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.example.support.Contexts;
import com.example.support.Load;
import com.example.support.Postgres;
import com.example.support.Reports;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.PoolReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.springframework.jdbc.core.JdbcTemplate;

/** Uses every core of the machine, so it runs alone. */
@Isolated
class SaturatedServerTest {

    @Test
    void aServerWithNoCpuLeftIsNotGivenMoreConnections() {
        String computing = "select count(md5(n::text)) from generate_series(1, 20000) n";
        int size = 3 * Runtime.getRuntime().availableProcessors();
        Contexts.on(Postgres.shared().newDatabase())
                .withPropertyValues("spring.datasource.hikari.maximum-pool-size=" + size, "poolguard.budget.replicas=1")
                .run(context -> {
                    JdbcTemplate jdbc = new JdbcTemplate(context.getBean(DataSource.class));
                    Load.Task request = () -> {
                        Thread.currentThread().setName("http-nio-exec-1");
                        jdbc.execute(computing);
                    };
                    try (Load calm = new Load(10, request)) {
                        await().atMost(Duration.ofSeconds(20)).until(() -> calm.completed() > 80);
                    }
                    try (Load load = new Load(100.0 * size, request)) {
                        List<PoolReport> seen = new ArrayList<>();
                        Reports.eventually(context.getBean(PoolGuard.class), 30, report -> {
                            PoolReport pool = report.pools().get("dataSource");
                            seen.add(pool);
                            assertThat(pool.cause()).isEqualTo("slow-database");
                            assertThat(pool.sizing().advice()).startsWith("Shorten holds");
                            assertThat(load.completed()).isGreaterThan(400);
                        });
                        assertThat(seen)
                                .noneMatch(pool -> "pool-too-small".equals(pool.cause())
                                        || (pool.recommendedSize() != null && pool.recommendedSize() > size));
                    }
                });
    }
}
