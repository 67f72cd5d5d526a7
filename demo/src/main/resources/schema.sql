create table if not exists poolguard_demo_product (id bigint primary key, name text not null, stock integer not null);
insert into poolguard_demo_product select id, 'Product ' || id, 1000 from generate_series(1, 100) id on conflict do nothing;
