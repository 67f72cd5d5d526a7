package com.example.consumer;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.poolguard.PoolGuard;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;

abstract class SliceChecks {

    @Autowired
    private Notes notes;

    @Autowired
    private ObjectProvider<PoolGuard> guard;

    @Test
    void aTestSliceIsLeftAlone() {
        notes.save(new Note());
        assertThat(notes.count()).isOne();
        assertThat(guard).isEmpty();
    }
}
