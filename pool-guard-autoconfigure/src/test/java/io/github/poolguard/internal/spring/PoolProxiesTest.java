package io.github.poolguard.internal.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.support.Contexts;
import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.internal.pool.PoolRegistry;
import io.github.poolguard.internal.support.Jvm;
import org.junit.jupiter.api.Test;

class PoolProxiesTest {

    @Test
    void theClassThatIsPreparedInTheBackgroundServesTheRealPool() {
        PoolRegistry registry = new PoolRegistry(Jvm.real());
        PoolProxies proxies = new PoolProxies(registry, null);
        HikariDataSource standIn = proxies.standIn();
        assertThat(standIn.isRunning()).isFalse();
        assertThat(registry.isEmpty()).isTrue();
        try (HikariDataSource pool = Contexts.h2().pool(1)) {
            assertThat(proxies.guard("pool", pool, null)).isNotSameAs(pool).hasSameClassAs(standIn);
        }
    }
}
