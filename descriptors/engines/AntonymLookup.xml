<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.meaning.antonym_lookup.AntonymLookup</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>AntonymLookup</name>
    <description>Looks up antonyms in a built-in list and in a bound wordnet. Map it to the view of the targets.</description>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.dkpro"/>
        <import name="cas_pipeline.typesystem.lexicon"/>
        <import name="cas_pipeline.typesystem.meaning"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token</type>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:pos</feature>
          <feature>de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Token:lemma</feature>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Antonyms</type>
        </outputs>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
