<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.ontology.claim_finder.ClaimFinder</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>ClaimFinder</name>
    <description>Extracts claims (subject, relation, object) over the ontology's concepts and relations with dependency rules.

The rules cover active and passive voice, nominalizations such as 'the production of', coordination, relative
clauses, negation and conditions. Where the parse contradicts a plain clause, word order and case decide.</description>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.dkpro"/>
        <import name="cas_pipeline.typesystem.lexicon"/>
        <import name="cas_pipeline.typesystem.ontology"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:lemma</feature>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence</type>
          <type>de.tudarmstadt.ukp.dkpro.core.api.syntax.type.dependency.Dependency</type>
          <type>cas_pipeline.type.ConceptMention</type>
          <type>cas_pipeline.type.RelationMention</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Claim</type>
        </outputs>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
  <externalResourceDependencies>
    <externalResourceDependency>
      <key>ontology</key>
      <description>OWL as RDF/XML or Turtle, or a table of concepts, terms and facts. Empty unless one is bound.</description>
      <optional>true</optional>
    </externalResourceDependency>
  </externalResourceDependencies>
</analysisEngineDescription>
