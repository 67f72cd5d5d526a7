package io.github.poolguard.autoconfigure;

import io.github.poolguard.internal.pool.PoolRegistry;
import io.github.poolguard.internal.work.AsyncMethods;
import io.github.poolguard.internal.work.MvcRoutes;
import io.github.poolguard.internal.work.RemoteCallObservations;
import io.github.poolguard.internal.work.RequestFilter;
import io.github.poolguard.internal.work.ScheduledMethods;
import io.github.poolguard.internal.work.StartUp;
import io.github.poolguard.internal.work.WebFluxRoutes;
import io.github.poolguard.internal.work.WorkPropagation;
import io.micrometer.context.ContextRegistry;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Role;
import org.springframework.web.servlet.handler.MappedInterceptor;

/**
 * The beans that mark units of work, each where the application has what it marks. They are kept out of injection, where an
 * application may be asking for its only interceptor or filter by type.
 */
@Configuration(proxyBeanMethods = false)
class WorkConfiguration {

    @Bean(autowireCandidate = false)
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static StartUp poolGuardStartUp(ApplicationContext context) {
        return new StartUp(context);
    }

    @Bean(autowireCandidate = false)
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static AsyncMethods poolGuardAsyncMethods() {
        return new AsyncMethods();
    }

    @Bean
    ScheduledMethods poolGuardScheduledMethods() {
        return new ScheduledMethods();
    }

    @Bean
    RemoteCallObservations poolGuardRemoteCalls(PoolRegistry registry) {
        return new RemoteCallObservations(registry.remoteCalls()::note);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    static class Servlets {

        @Bean
        FilterRegistrationBean<RequestFilter> poolGuardRequestFilter() {
            return RequestFilter.registration();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnClass(MappedInterceptor.class)
    static class Mvc {

        /** Every handler mapping takes up a bean of this type, whoever configured it. */
        @Bean(autowireCandidate = false)
        MappedInterceptor poolGuardMvcRoutes() {
            return new MappedInterceptor(null, new MvcRoutes());
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(ContextRegistry.class)
    static class Propagation {

        @Bean(autowireCandidate = false)
        @Lazy(false)
        static InitializingBean poolGuardWorkPropagation() {
            return WorkPropagation::register;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    @ConditionalOnClass(ContextRegistry.class)
    static class WebFlux {

        @Bean(autowireCandidate = false)
        WebFluxRoutes poolGuardWebFluxRoutes() {
            return new WebFluxRoutes();
        }
    }
}
