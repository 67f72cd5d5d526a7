package io.github.poolguard.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.support.Contexts;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.tracking.Jvm;
import io.github.poolguard.tracking.PoolRegistry;
import org.junit.jupiter.api.Test;

class PoolProxiesTest {

    @Test
    void theClassThatIsPreparedInTheBackgroundServesTheRealPool() {
        PoolRegistry registry = new PoolRegistry(Jvm.real());
        PoolProxies proxies = new PoolProxies(registry, new Requests(), null);
        HikariDataSource standIn = proxies.standIn();
        assertThat(standIn.isRunning()).isFalse();
        assertThat(registry.isEmpty()).isTrue();
        try (HikariDataSource pool = Contexts.h2().pool(1)) {
            assertThat(proxies.guard("pool", pool, null)).isNotSameAs(pool).hasSameClassAs(standIn);
        }
    }
}
