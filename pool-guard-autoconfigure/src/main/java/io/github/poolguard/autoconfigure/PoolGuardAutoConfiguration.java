package io.github.poolguard.autoconfigure;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.PoolGuard;
import io.github.poolguard.internal.actuate.PoolGuardEndpoint;
import io.github.poolguard.internal.actuate.PoolGuardJmxExtension;
import io.github.poolguard.internal.actuate.PoolGuardMeters;
import io.github.poolguard.internal.actuate.PoolGuardWebExtension;
import io.github.poolguard.internal.database.ConnectionTag;
import io.github.poolguard.internal.pool.PoolRegistry;
import io.github.poolguard.internal.report.DefaultPoolGuard;
import io.github.poolguard.internal.report.Guard;
import io.github.poolguard.internal.report.Settings;
import io.github.poolguard.internal.spring.PoolPostProcessor;
import io.github.poolguard.internal.spring.PoolProxies;
import io.github.poolguard.internal.support.Jvm;
import io.github.poolguard.internal.tracking.HoldListener;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.autoconfigure.endpoint.expose.EndpointExposure;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Role;
import org.springframework.core.env.Environment;

/** Auto-configuration for Pool Guard. */
@AutoConfiguration
@ConditionalOnClass(HikariDataSource.class)
@Conditional(OnEnabledCondition.class)
@EnableConfigurationProperties
@Import(WorkConfiguration.class)
@ImportRuntimeHints(PoolGuardRuntimeHints.class)
public final class PoolGuardAutoConfiguration {

    // The post-processor's dependencies are static infrastructure, so that it pulls no other bean in early.

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static PoolRegistry poolGuardRegistry(ConfigurableApplicationContext context) {
        PoolRegistry registry = ParentContext.sharedOr(context, PoolRegistry.class, () -> new PoolRegistry(Jvm.real()));
        // Not a bean, as the beans of a failed context are gone by the time of the event.
        context.addApplicationListener(new FailedStart(registry.earlyFailures()));
        return registry;
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static PoolProxies poolGuardProxies(PoolRegistry registry, ConfigurableApplicationContext context) {
        Environment environment = context.getEnvironment();
        boolean tag = TypedProperties.flag(environment, "poolguard.tag-connections", false);
        return new PoolProxies(
                registry,
                tag ? new ConnectionTag(environment.getProperty("spring.application.name", "application")) : null,
                Stream.ofNullable((HoldListener) context.getBeanFactory().getSingleton(PoolProxies.LISTENER))
                        .toArray(HoldListener[]::new));
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static PoolPostProcessor poolGuardPostProcessor(PoolProxies proxies, ConfigurableApplicationContext context) {
        return new PoolPostProcessor(proxies, context.getBeanFactory(), context.getEnvironment());
    }

    @Bean
    TypedProperties poolGuardTypedProperties(ConfigurableApplicationContext context) {
        TypedProperties typed = TypedProperties.read(context.getEnvironment());
        typed.showInConfigprops((BeanDefinitionRegistry) context.getBeanFactory());
        return typed;
    }

    @Bean
    Guard poolGuardRunner(PoolRegistry registry, TypedProperties typed, ApplicationContext context) {
        Settings settings = SettingsReader.read(typed.values());
        return ParentContext.sharedOr(context, Guard.class, () -> new Guard(registry, settings));
    }

    @Bean
    @ConditionalOnMissingBean(search = SearchStrategy.CURRENT)
    PoolGuard poolGuard(Guard guard, PoolProxies proxies) {
        return new DefaultPoolGuard(guard, (name, pool) -> proxies.guard(name, pool, null));
    }

    @Bean
    GuardLifecycle poolGuardLifecycle(Guard guard, TypedProperties typed, ConfigurableApplicationContext context) {
        return new GuardLifecycle(guard, typed, context);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnAvailableEndpoint(PoolGuardEndpoint.class)
    @ConditionalOnMissingBean(name = "poolGuardEndpoint", search = SearchStrategy.CURRENT)
    static class EndpointConfiguration {

        @Bean
        PoolGuardEndpoint poolGuardEndpoint(PoolGuard guard) {
            return new PoolGuardEndpoint(guard);
        }

        @Bean
        @ConditionalOnWebApplication
        @ConditionalOnAvailableEndpoint(exposure = EndpointExposure.WEB)
        PoolGuardWebExtension poolGuardWebExtension(PoolGuard guard) {
            return new PoolGuardWebExtension(guard);
        }

        @Bean
        @ConditionalOnAvailableEndpoint(endpoint = PoolGuardEndpoint.class, exposure = EndpointExposure.JMX)
        PoolGuardJmxExtension poolGuardJmxExtension(PoolGuard guard) {
            return new PoolGuardJmxExtension(guard);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(MeterRegistry.class)
    static class MetersConfiguration {

        @Bean
        @ConditionalOnMissingBean(name = "poolGuardMeters", search = SearchStrategy.CURRENT)
        PoolGuardMeters poolGuardMeters(Guard guard) {
            return new PoolGuardMeters(guard::latestReport, guard::observe);
        }
    }
}
