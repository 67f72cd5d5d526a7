package com.example.benchmarks;

import io.github.poolguard.PoolGuard;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;

/** The time to answer over loopback HTTP, with one pool and with many. */
public final class Answers {
    private Answers() {}

    public static void main(String[] args) throws Exception {
        try (ConfigurableApplicationContext context = Boot.application(true, NullDriver.URL)
                .web(WebApplicationType.SERVLET)
                .properties("poolguard.protection.enabled=true")
                .run()) {
            measure(context, new Client(context));
        }
    }

    private static void measure(ConfigurableApplicationContext context, Client client) throws Exception {
        List<DataSource> pools = new ArrayList<>(List.of(context.getBean(DataSource.class)));
        // The actuator's own index shows what the client and the web stack cost, and warms them as traffic would.
        for (int i = 0; i < 5; i++) {
            client.time("/actuator", "*/*");
        }
        new Borrowing(1000, 4).run(pools, 40);
        client.time("/actuator/poolguard/plan?pool=dataSource&poolSize=8&load=1.5", "*/*");
        for (int count : new int[] {1, 100, 500}) {
            while (pools.size() < count) {
                pools.add(context.getBean(PoolGuard.class).watch("pool" + pools.size(), NullDriver.startedPool()));
            }
            new Borrowing(10 * count, 4).run(pools, 8);
            System.out.println(count + " pools");
            client.timeReports();
        }
    }
}
