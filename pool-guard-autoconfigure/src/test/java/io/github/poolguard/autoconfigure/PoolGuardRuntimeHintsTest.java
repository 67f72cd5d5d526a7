package io.github.poolguard.autoconfigure;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.poolguard.PoolDetail;
import java.sql.DatabaseMetaData;
import org.junit.jupiter.api.Test;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.predicate.RuntimeHintsPredicates;

class PoolGuardRuntimeHintsTest {

    @Test
    void coverThePageAndWhatTheEndpointWrites() {
        RuntimeHints hints = new RuntimeHints();
        new PoolGuardRuntimeHints().registerHints(hints, getClass().getClassLoader());
        assertThat(hints)
                .matches(RuntimeHintsPredicates.resource()
                        .forResource("io/github/poolguard/internal/actuate/page/uplot/uPlot.min.css"))
                .matches(RuntimeHintsPredicates.reflection().onMethodInvocation(PoolDetail.Holder.class, "thread"))
                .matches(RuntimeHintsPredicates.reflection()
                        .onMethodInvocation(org.postgresql.PGConnection.class, "getBackendPID"))
                .matches(RuntimeHintsPredicates.proxies().forInterfaces(DatabaseMetaData.class));
    }
}
