package io.github.poolguard.internal.gate;

import io.github.poolguard.autoconfigure.PoolGuardProperties;
import io.github.poolguard.internal.diagnosis.AcceptedFindings;
import io.github.poolguard.internal.pool.PoolRegistry;
import io.github.poolguard.internal.spring.PoolPostProcessor;
import io.github.poolguard.internal.spring.PoolProxies;
import io.github.poolguard.internal.support.Jvm;
import io.github.poolguard.internal.work.RemoteCallObservations;
import java.util.List;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.util.ClassUtils;

/** Puts a {@link Gate} into every test's context. All are equal, so contexts are cached as before. */
public record GateCustomizer() implements ContextCustomizerFactory, ContextCustomizer {

    static final String REGISTRY = "poolGuardRegistry";

    @Override
    public ContextCustomizer createContextCustomizer(Class<?> test, List<ContextConfigurationAttributes> attributes) {
        return this;
    }

    @Override
    public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
        WatchingProxySelector.install();
        // By then the environment is whole, and the auto-configuration has been read if the test has it.
        context.getBeanFactory()
                .registerSingleton("poolGuardGateSetUp", (BeanDefinitionRegistryPostProcessor) _ -> setUp(context));
    }

    private static void setUp(ConfigurableApplicationContext context) {
        Binder binder = Binder.get(context.getEnvironment());
        PoolGuardProperties.TestMode mode = binder.bind("poolguard.test.mode", PoolGuardProperties.TestMode.class)
                .orElse(PoolGuardProperties.TestMode.FAIL);
        if (mode == PoolGuardProperties.TestMode.OFF
                || Boolean.FALSE.equals(
                        binder.bind("poolguard.enabled", Boolean.class).orElse(true))
                || !ClassUtils.isPresent("com.zaxxer.hikari.HikariDataSource", context.getClassLoader())) {
            return;
        }
        ConfigurableListableBeanFactory beans = context.getBeanFactory();
        Gate gate = new Gate(
                context,
                new AcceptedFindings(binder.bind("poolguard.ignore", Bindable.listOf(String.class))
                        .orElseGet(List::of)),
                mode == PoolGuardProperties.TestMode.FAIL);
        beans.registerSingleton(PoolProxies.LISTENER, gate);
        beans.registerSingleton("poolGuardGateCalls", new RemoteCallObservations(Habits::calling));
        beans.addBeanPostProcessor(new ExecutorOwners());
        if (ClassUtils.isPresent("jakarta.servlet.Filter", context.getClassLoader())) {
            beans.registerSingleton("poolGuardGateFilter", RequestOwnerFilter.registration(gate.owners));
        }
        if (!beans.containsBeanDefinition(REGISTRY)) {
            // A slice has no Pool Guard. Its pools are wrapped for the gate alone, with no thread and no report.
            PoolRegistry registry = new PoolRegistry(Jvm.real());
            beans.registerSingleton(REGISTRY, registry);
            beans.registerSingleton(
                    "poolGuardPostProcessor",
                    new PoolPostProcessor(new PoolProxies(registry, null, gate), beans, context.getEnvironment()));
        }
    }
}
