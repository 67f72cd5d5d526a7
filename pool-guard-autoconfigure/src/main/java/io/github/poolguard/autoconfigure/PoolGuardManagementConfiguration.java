package io.github.poolguard.autoconfigure;

import io.github.poolguard.internal.work.RequestFilter;
import org.springframework.boot.actuate.autoconfigure.web.ManagementContextConfiguration;
import org.springframework.boot.actuate.autoconfigure.web.ManagementContextType;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;

/** Marks the requests on a management port too, as a health check borrows from the pool. */
@ManagementContextConfiguration(value = ManagementContextType.CHILD, proxyBeanMethods = false)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
@ConditionalOnBean(name = "poolGuardRequestFilter", search = SearchStrategy.ANCESTORS)
class PoolGuardManagementConfiguration {

    @Bean
    FilterRegistrationBean<RequestFilter> poolGuardManagementRequestFilter() {
        return RequestFilter.registration();
    }
}
