create table t as
with recursive n(i) as (select 1 union all select i + 1 from n where i < 200000)
select i, json_object('id', i, 'name', printf('name %d', i * 7919 % 10007)) as document from n;
create index by_name on t(upper(json_extract(document, '$.name')));
select count(distinct replace(lower(json_extract(document, '$.name')), 'name', 'n')) from t;
