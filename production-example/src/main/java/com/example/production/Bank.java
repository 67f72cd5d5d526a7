package com.example.production;

import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.provisioning.JdbcUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Its customers' logins are looked up in the database. */
@SpringBootApplication(proxyBeanMethods = false)
@RestController
class Bank {

    @GetMapping("/balance")
    String balance() {
        return "0";
    }

    @Bean
    UserDetailsService customers(DataSource pool) {
        return new JdbcUserDetailsManager(pool);
    }

    @Bean
    SecurityFilterChain application(HttpSecurity http) {
        return http.authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
                .httpBasic(Customizer.withDefaults())
                .build();
    }
}
